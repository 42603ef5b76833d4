"""Names for the array types that pass between packages."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Indices = NDArray[Any]
Mask = NDArray[Any]
