"""Launching Voila and JupyterLab. `jupyter/` holds their settings and the page template."""
