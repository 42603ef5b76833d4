"""The server around the pages: who may ask, the job queue, libraries and failures."""
