"""Helpers for the tests that drive the site."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
WITHOUT_PYTHON = "window.Worker = class {}"  # a script that leaves Python for ever starting
expect.set_options(timeout=60_000)


def call(page, name, /, **arguments):
    """Return what one of the worker's functions returns."""
    script = """async ([name, parameters]) =>
        (await import("../static/site/python.js")).call(name, parameters)"""
    return page.evaluate(script, [name, arguments])


def type_code(page, editor, code):
    """Replace all that an editor holds."""
    editor.locator(".cm-content").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)


def fits(page):
    """Return whether a phone's page needs no scrolling sideways."""
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
