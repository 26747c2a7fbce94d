"""Makes Python import a workspace's files where an editable install names the checkout's."""

import importlib.util
import os
import sys


class RedirectingFinder:
    def __init__(self, checkout, workspace, environments):
        self.checkout = checkout
        self.workspace = workspace
        self.environments = [sys.prefix, sys.base_prefix] + environments

    def redirect_path(self, path):
        if not isinstance(path, str) or not is_subpath(self.checkout, path):
            return path
        # Installed dependencies stay where they are, even inside the checkout.
        for environment in self.environments:
            if is_subpath(self.checkout, environment) and is_subpath(environment, path):
                return path
        return self.workspace + path[len(self.checkout) :]

    def find_spec(self, name, path=None, target=None):
        # A .pth file may have added a path since the last import.
        sys.path[:] = [self.redirect_path(entry) for entry in sys.path]
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return self.redirect_spec(spec)
        return None

    def redirect_spec(self, spec):
        origin = self.redirect_path(spec.origin)
        if origin == spec.origin:
            return spec
        if not os.path.exists(origin):
            raise ModuleNotFoundError("No module named %r" % spec.name, name=spec.name)
        return importlib.util.spec_from_file_location(spec.name, origin)


def is_subpath(directory, path):
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(directory) + os.sep)


def install_finder(checkout, workspace, environments):
    if not any(isinstance(finder, RedirectingFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, RedirectingFinder(checkout, workspace, environments))


def run_next_sitecustomize(directory):
    """Runs the sitecustomize module that the one in `directory` shadows, if there is one."""
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != directory])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))
