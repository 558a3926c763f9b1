# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

pack_arch() {
  local builder=() pkgver=${version/\~/}
  need makepkg makepkg pacman-package-manager libarchive-tools fakeroot zstd
  lay_out_beyond_debian "$stage/root/usr"
  cp packaging/arch/PKGBUILD "$stage"
  cp packaging/hooks.sh "$stage/berth.install"
  # makepkg will not run as root.
  if ((EUID == 0)); then
    chown -R nobody "$stage"
    builder=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  fi
  (cd "$stage" && "${builder[@]}" env HOME="$stage" PACMAN=true BERTH_VERSION="$pkgver" CARCH="$cpu" PKGEXT=.pkg.tar.zst \
    PACKAGER="The Berth maintainers <root@localhost>" makepkg --nodeps --noprogressbar >&2)
  cp "$stage/berth-$pkgver-1-$cpu.pkg.tar.zst" "$out"
  echo "$out/berth-$pkgver-1-$cpu.pkg.tar.zst"
}
