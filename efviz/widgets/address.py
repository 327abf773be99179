"""Where this course is launched from. A link must outlive the server that made it."""

import os


def launch_address() -> dict[str, str]:
    """Empty for an ordinary server, whose own address is the one to share."""
    env = os.environ
    if "BINDER_LAUNCH_HOST" in env and "BINDER_PERSISTENT_REQUEST" in env:
        return {"binder": env["BINDER_LAUNCH_HOST"] + env["BINDER_PERSISTENT_REQUEST"]}
    if "JUPYTERHUB_BASE_URL" in env:
        return {"hub": f"{env.get('JUPYTERHUB_HOST', '')}{env['JUPYTERHUB_BASE_URL']}"}
    return {}
