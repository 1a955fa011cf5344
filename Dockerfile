# docker build --target TARGET -t NAME .
#
#   controller  runs studies and the operator; no torch (the default)
#   pipeline    the controller and kfp, for the steps of a Kubeflow pipeline
#   trainer     the pipeline image and torch, for the built-in CNN and VAE
#   mlflow      the tracking server
#
# Dependencies are installed before the source is copied, so a change to the source rebuilds in seconds.
ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS base
# A folder or address of wheels that pip should prefer, such as a CPU build of torch.
ARG PIP_FIND_LINKS
RUN useradd --uid 10001 --user-group --create-home meshtune
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore \
    MLFLOW_DISABLE_TELEMETRY=true GIT_PYTHON_REFRESH=quiet

# One list for each extra. The layers below depend on these, and not on the rest of pyproject.toml.
FROM base AS lists
WORKDIR /lists
COPY pyproject.toml constraints.txt ./
RUN python -c "import pathlib, tomllib; \
project = tomllib.loads(pathlib.Path('pyproject.toml').read_text())['project']; \
lists = {'core': project['dependencies'], **project['optional-dependencies']}; \
[pathlib.Path(name).write_text('\n'.join(sorted(lines))) for name, lines in lists.items()]"

FROM base AS package
ARG PIP_FIND_LINKS
RUN pip install hatchling
WORKDIR /source
COPY . .
RUN pip install --no-deps --no-build-isolation --no-warn-script-location --root /installed .

FROM base AS core
ARG PIP_FIND_LINKS
COPY --from=lists /lists/constraints.txt /lists/core /lists/
RUN pip install -c /lists/constraints.txt -r /lists/core

FROM core AS with-kfp
ARG PIP_FIND_LINKS
COPY --from=lists /lists/kfp /lists/
RUN pip install -c /lists/constraints.txt -r /lists/kfp

FROM with-kfp AS with-torch
ARG PIP_FIND_LINKS
COPY --from=lists /lists/train /lists/
RUN pip install -c /lists/constraints.txt -r /lists/train

FROM core AS mlflow
ARG PIP_FIND_LINKS
COPY --from=lists /lists/ui /lists/
RUN pip install -c /lists/constraints.txt -r /lists/ui && install -d -o meshtune -g meshtune /data
# With four workers and job execution, the defaults, the server takes 2.8 GB instead of 0.5.
ENV HOME=/tmp MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false
USER 10001:10001
WORKDIR /data
EXPOSE 5000
CMD ["mlflow", "server", "--host=0.0.0.0", "--port=5000", "--workers=1", \
     "--backend-store-uri=sqlite:////data/mlflow.db", "--artifacts-destination=/data/artifacts"]

# HOME is /tmp in each image, so that any user id can write to it. USER is a number, as runAsNonRoot needs.
FROM with-torch AS trainer
COPY --from=package /installed /
ENV HOME=/tmp
USER 10001:10001
WORKDIR /tmp
CMD ["python", "-m", "meshtune_components.cnn"]

FROM with-kfp AS pipeline
COPY --from=package /installed /
ENV HOME=/tmp
USER 10001:10001
WORKDIR /tmp
CMD ["meshtune", "--help"]

FROM core AS controller
COPY --from=package /installed /
ENV HOME=/tmp
USER 10001:10001
WORKDIR /tmp
CMD ["meshtune", "--help"]
