"""What every window rests on: threads, colours, preferences and faults."""
