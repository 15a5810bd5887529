FROM python:3.13-slim

RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt '/source[scaled]' \
    && useradd --system --home-dir /data kith \
    && install --directory --owner kith --mode 700 /data

USER kith
ENV KITH_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["kith"]
CMD ["serve", "--host", "0.0.0.0"]
