"""Figures and steps as plain data. The terminal, matplotlib and the browser paint the same scenes.

A scene holds panels, such as a `Plane` with its marks, `Tiles` or a `Grid`. Write one by hand, or
have it built by a function such as `u_matrix` or `decision_regions`.
"""

from neuralkit import publish
from neuralkit.scenes.charts import (
    capacity as capacity,
    curves as curves,
    decision_regions as decision_regions,
    dendrogram as dendrogram,
    graph as graph,
    history as history,
    mesh as mesh,
    patterns as patterns,
    route as route,
    scatter as scatter,
    weights as weights,
)
from neuralkit.scenes.controls import (
    Choice as Choice,
    Handle as Handle,
    LiveFigure as LiveFigure,
    Pick as Pick,
    Pixels as Pixels,
    Slider as Slider,
    live as live,
)
from neuralkit.scenes.diagrams import layered as layered, network as network
from neuralkit.scenes.maps import (
    component_planes as component_planes,
    hits as hits,
    hits_by_label as hits_by_label,
    labels as labels,
    pie_plane as pie_plane,
    regions as regions,
    u_matrix as u_matrix,
    u_vector as u_vector,
    unit_values as unit_values,
)
from neuralkit.scenes.moments import as_pictures as as_pictures
from neuralkit.scenes.planes import (
    Paper as Paper,
    arrow as arrow,
    boundary as boundary,
    centre_marks as centre_marks,
    confidence as confidence,
    contours as contours,
    grid_over as grid_over,
    line as line,
    mesh_links as mesh_links,
    shading as shading,
)
from neuralkit.scenes.shapes import (
    ALARM as ALARM,
    FAINT as FAINT,
    INK as INK,
    LIT as LIT,
    MODEL as MODEL,
    MUTED as MUTED,
    Areas as Areas,
    Bars as Bars,
    Curve as Curve,
    Diagram as Diagram,
    Field as Field,
    Grid as Grid,
    LegendEntry as LegendEntry,
    Links as Links,
    Mark as Mark,
    Node as Node,
    Panel as Panel,
    Pictures as Pictures,
    Pies as Pies,
    Plane as Plane,
    Points as Points,
    Scale as Scale,
    Scene as Scene,
    Texts as Texts,
    TextTable as TextTable,
    Tiles as Tiles,
    Wire as Wire,
    scene as scene,
)
from neuralkit.scenes.stomachs import (
    amundsen as amundsen,
    diets as diets,
    meal_map as meal_map,
    meal_tree as meal_tree,
    overlap as overlap,
)
from neuralkit.scenes.storyboard import KINDS as KINDS, Kind as Kind, Storyboard as Storyboard

publish(globals())
