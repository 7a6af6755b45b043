"""Words to values and back: patterns, times, numbers, units."""
