"""The parts of overhead.py, which measures what the recorder costs."""
