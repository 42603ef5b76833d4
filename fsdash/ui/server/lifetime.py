"""What lives as long as the server: the job queue, and the expiry of visitors' workspaces."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fsdash.hosting import SERVER, Limits, visitors_folder
from fsdash.studies.jobs import JobQueue
from fsdash.studies.pool import collect_less_often
from fsdash.studies.storage import erase_idle
from fsdash.ui.server.failures import keep_values_out_of_the_log
from fsdash.ui.server.libraries import load_in_background

# One's own computer has no caps.
LIMITS = None if SERVER.personal else Limits.from_environment()
JOBS = JobQueue(LIMITS)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    keep_values_out_of_the_log()
    collect_less_often()
    load_in_background()
    expiry = asyncio.create_task(_expire_workspaces())
    yield
    expiry.cancel()
    await asyncio.to_thread(JOBS.close)


async def _expire_workspaces() -> None:
    while LIMITS is not None:
        idle = 60 * LIMITS.idle_minutes
        with suppress(OSError):
            await asyncio.to_thread(erase_idle, visitors_folder(), idle, JOBS.busy_workspaces())
        await asyncio.sleep(min(60, idle / 4))
