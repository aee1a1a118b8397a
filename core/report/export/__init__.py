"""A report as it leaves the app: a page, tables, charts, and the lines that reproduce it."""
