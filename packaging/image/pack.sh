# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

# Makes the image localhost/berth:VERSION, and an archive of it. BASE_IMAGE names another Debian to start from.
pack_image() {
  local image=localhost/berth:${version//[+~]/-} file=$out/berth-$version-image-$arch.tar
  need buildah buildah crun
  install -D -t "$stage/bin" "${PROGRAMS[@]/#/$bin/}" packaging/image/berth-container
  # Only Docker's format has a place for the health check.
  buildah build --format docker --arch "$arch" --network host --layers --tag "$image" --file packaging/image/Containerfile \
    ${BASE_IMAGE:+--build-arg "BASE=$BASE_IMAGE"} --label "org.opencontainers.image.version=$version" \
    --label "org.opencontainers.image.source=https://github.com/$repository" "$stage" >&2
  rm -f "$file"
  buildah push --quiet "$image" "docker-archive:$file:$image"
  echo "$file"
}
