"""Segmentation of pictures, multiband rasters and scans."""

from ._segment import segment
from ._segmentation import Segmentation

__all__ = ["Segmentation", "segment"]
