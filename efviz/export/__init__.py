"""The course as static pages, which need no server, no network and no script."""
