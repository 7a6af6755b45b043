"""Several pages with one theme and one navigation: building them, and editing them as one."""
