from neuralkit.scenes.moments import as_pictures

__all__ = ["as_pictures"]
