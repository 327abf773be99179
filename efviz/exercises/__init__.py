"""Questions, challenges and coding tasks. "dice-beat-mle" lives in `bank/dice.py`."""
