"""The live figure, controls and player. Nothing here knows any mathematics."""
