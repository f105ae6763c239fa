"""The parts of `check_editor.py`."""
