import os
from importlib import import_module
from pkgutil import walk_packages

from hypothesis import HealthCheck, settings

import fuzzycore

# Hypothesis draws on the constants of the modules loaded so far. With all of them loaded, its
# examples do not depend on which tests a process happened to run first.
for module in walk_packages(fuzzycore.__path__, "fuzzycore."):
    if not module.name.endswith("__main__"):
        import_module(module.name)

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
