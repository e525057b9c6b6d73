# One target a service; a worker runs its service's image. `--build-arg STANZA=1` adds Stanza to the extractor.
FROM python:3.11-slim AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 \
    RELMAP_DATA_DIR=/var/lib/relmap RELMAP_CACHE_DIR=/var/cache/relmap NUMBA_CACHE_DIR=/var/cache/relmap/numba
RUN useradd --uid 10001 --create-home relmap \
    && install --directory --owner relmap /var/lib/relmap /var/cache/relmap
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY shared shared
COPY services services
COPY cli cli
RUN pip install --constraint constraints.txt .
WORKDIR /var/lib/relmap

FROM base AS extractor
ARG STANZA=
RUN if [ -n "$STANZA" ]; then pip install --constraint /src/constraints.txt '/src[stanza]'; fi
USER relmap
RUN relmap download spacy ${STANZA:+stanza}
EXPOSE 8001
CMD ["relmap", "serve", "extractor", "--host", "0.0.0.0"]

FROM base AS clusterer
USER relmap
RUN relmap download encoder
EXPOSE 8002
CMD ["relmap", "serve", "clusterer", "--host", "0.0.0.0"]

FROM base AS evaluator
USER relmap
EXPOSE 8003
CMD ["relmap", "serve", "evaluator", "--host", "0.0.0.0"]
