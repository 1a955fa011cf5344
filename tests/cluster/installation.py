"""manifests/, applied to the cluster under test."""

import json
import os
from pathlib import Path

from tests.cluster.cluster import Namespace, image

MANIFESTS = Path(__file__).parents[2] / "manifests"


def install(context, folder):
    """Apply the manifests through an overlay in `folder` that names the test's images."""
    images = []
    for target in ("controller", "mlflow"):
        name, _, tag = image(target).rpartition(":")
        images.append({"name": f".*/meshtune-{target}", "newName": name, "newTag": tag})
    overlay = {"resources": [os.path.relpath(MANIFESTS, folder)], "images": images}
    (folder / "kustomization.yaml").write_text(json.dumps(overlay))
    home = Namespace(context, "meshtune")
    home.kubectl("apply", "--server-side", "-k", str(folder))
    home.kubectl("label", "--overwrite", "namespace", home.name, "meshtune.dev/test=true")
    home.kubectl("wait", "--for=condition=Established", "crd/studies.meshtune.dev")
    home.kubectl("wait", "--for=condition=Available", "deployments", "--all", "--timeout=300s")
    return home
