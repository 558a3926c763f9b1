# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables
# What the packages hold.

# lay_out PREFIX: what a system package puts under /usr.
lay_out() {
  local prefix=$1 share=$1/share
  install -D -t "$prefix/bin" "${PROGRAMS[@]/#/$bin/}"

  mkdir -p "$prefix/lib/systemd"
  cp -R --dereference systemd/system systemd/user "$prefix/lib/systemd"
  install -D systemd/sysusers.conf "$prefix/lib/sysusers.d/berth.conf"
  install -D systemd/tmpfiles.conf "$prefix/lib/tmpfiles.d/berth.conf"
  install -D -t "$share/berth" systemd/berth.toml

  mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
  run_program "$cpu" "$prefix/bin/berth" manual "$share/man/man1" >&2
  gzip -9n "$share"/man/man1/*.1
  run_program "$cpu" "$prefix/bin/berth" completions bash >"$share/bash-completion/completions/berth"
  run_program "$cpu" "$prefix/bin/berth" completions zsh >"$share/zsh/vendor-completions/_berth"
  run_program "$cpu" "$prefix/bin/berth" completions fish >"$share/fish/vendor_completions.d/berth.fish"

  install -D -t "$share/doc/berth" README.md
  install LICENSE "$share/doc/berth/copyright"
  cp -R docs "$share/doc/berth"

  # A checkout's modes depend on the umask of whoever made it.
  find "$prefix" -type d -exec chmod u=rwx,go=rx,g-s {} +
  find "$prefix/lib" "$share" -type f -exec chmod 644 {} +
}

# lay_out_beyond_debian PREFIX: the same, with the two places that Fedora and Arch name otherwise.
lay_out_beyond_debian() {
  lay_out "$1"
  mv "$1"/share/zsh/{vendor-completions,site-functions}
  mkdir -p "$1/share/licenses/berth"
  mv "$1/share/doc/berth/copyright" "$1/share/licenses/berth/LICENSE"
}

# lay_out_for_a_cache DIR COMMAND: the programs of an npm or PyPI package, with the file by which they know that.
lay_out_for_a_cache() {
  install -D -t "$1" "${PROGRAMS[@]/#/$bin/}"
  printf '%s = "%s"\n' version "${version/\~/-}" build "$(cat "$1"/* | sha256sum | cut -c-12)" >"$stage/description"
  mv "$stage/description" "$1/berth-package.toml"
}

pack_tar() {
  local folder=berth-$version-linux-$arch
  [[ $libc == gnu ]] || folder+=-static
  lay_out "$stage/$folder"
  tar --create --directory "$stage" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" "$folder" |
    gzip -9n >"$out/$folder.tar.gz"
  echo "$out/$folder.tar.gz"
}
