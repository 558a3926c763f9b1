# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

# Makes the package with this platform's programs, and the launcher, which is the same for all platforms.
pack_npm() {
  local semver=${version/\~/-} node_cpu=${arch/amd64/x64} platform folder
  local common=("version=$semver" license=MIT repository.type=git "repository.url=git+https://github.com/$repository.git")
  need npm nodejs npm

  lay_out_for_a_cache "$stage/programs/bin"
  echo '{"preferUnplugged": true}' >"$stage/programs/package.json"
  set_fields programs "name=berth-mcp-$system-$node_cpu" "description=The programs of berth-mcp for $system on $node_cpu" \
    "os[]=$system" "cpu[]=$node_cpu" "${common[@]}"
  [[ $system != linux || $libc == musl ]] || set_fields programs "libc[]=glibc"

  cp -R packaging/npm "$stage/launcher"
  sed "s,OWNER/berth,$repository," packaging/README.md >"$stage/launcher/README.md"
  for platform in {darwin,linux}-{arm64,x64}; do common+=("optionalDependencies.berth-mcp-$platform=$semver"); done
  set_fields launcher "mcpName=io.github.$repository" "${common[@]}"

  for folder in programs launcher; do
    cp LICENSE "$stage/$folder"
    echo "$out/$(cd "$stage/$folder" && npm pack --silent --pack-destination "$out")"
  done
}

# set_fields FOLDER NAME=VALUE...
set_fields() { (cd "$stage/$1" && npm pkg set "${@:2}"); }
