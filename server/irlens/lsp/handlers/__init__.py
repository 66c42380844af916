"""One file for each group of requests. Every module here is imported when the server starts."""
