"""Local Fréchet regression, extrema and time warping for objects that change over time."""

__version__ = "0.3.0"

import lazy_loader

# The public names are listed in __init__.pyi; each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
