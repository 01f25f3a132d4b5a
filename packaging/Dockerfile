# Builds Adit from source. Run this at the top of the checkout; docs/containers.md says how to use the image.
#
#   docker build -f packaging/Dockerfile -t adit .
ARG BASE=debian:trixie-slim

FROM ${BASE} AS build
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /source
COPY scripts/lib scripts/lib
RUN . scripts/lib/build.sh && install_build_packages dpkg-dev
# Only these are copied, so that a rig file in the checkout reaches no layer.
COPY CMakeLists.txt LICENSE ./
COPY cmake cmake
COPY config config
COPY core core
COPY docs docs
COPY monitoring monitoring
COPY packaging packaging
COPY plugins plugins
RUN . scripts/lib/build.sh && build build -DBUILD_TESTING=OFF && cmake --install build --strip --prefix /adit
# dpkg-shlibdeps names the packages whose libraries these use. It works only beside a debian/control.
RUN mkdir debian && touch debian/control \
    && dpkg-shlibdeps -O /adit/bin/adit /adit/lib/adit/plugins/*.so | cut -d= -f2- >/libraries

FROM ${BASE}
# NVIDIA's toolkit brings its driver in when the container starts. For AMD cards, name mesa-opencl-icd here.
ARG DRIVER_PACKAGES=""
COPY --from=build /libraries /tmp/libraries
RUN apt-get update \
    && apt-get satisfy -y --no-install-recommends "$(cat /tmp/libraries)" \
    && apt-get install -y --no-install-recommends ca-certificates tzdata ocl-icd-libopencl1 ${DRIVER_PACKAGES} \
    && rm -rf /var/lib/apt/lists/* /tmp/libraries \
    && useradd --uid 10001 --user-group --home-dir /var/lib/adit --create-home adit
COPY --from=build /adit/bin /usr/local/bin
COPY --from=build /adit/lib/adit /usr/local/lib/adit
COPY --from=build /adit/share/doc/adit /usr/local/share/doc/adit

# "utility" brings NVML, which gives temperatures, fans and power.
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility HOME=/var/lib/adit
USER 10001:10001
WORKDIR /var/lib/adit
EXPOSE 4067
ENTRYPOINT ["adit"]
CMD ["--help"]
