"""Interactive views, one to a file. The explorer "dice-error" lives in `<part>/dice_error.py`."""
