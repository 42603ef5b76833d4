"""Which variables matter, by PermFIT and by the methods that it is seen beside."""
