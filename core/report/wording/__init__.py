"""Every sentence of a report, as plain text. Whoever shows one escapes it."""
