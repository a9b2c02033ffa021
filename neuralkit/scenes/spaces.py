from neuralkit.scenes.marks import centre_marks
from neuralkit.scenes.marks import mesh_links as mesh

__all__ = ["centre_marks", "mesh"]
