# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

pack_deb() {
  local root=$stage/root file=$out/berth_${version}_$arch.deb size glibc
  local maintainer="${DEBFULLNAME:-The Berth maintainers} <${DEBEMAIL:-root@localhost}>"
  need dpkg-deb dpkg
  lay_out "$root/usr"
  glibc=$(glibc_version "$bin")

  printf 'berth (%s) unstable; urgency=medium\n\n  * The changes are in the git log of the source.\n\n -- %s  %s\n' \
    "$version" "$maintainer" "$(date --utc --rfc-email --date "@$SOURCE_DATE_EPOCH")" |
    gzip -9n >"$root/usr/share/doc/berth/changelog.gz"

  size=$(du --summarize --apparent-size --block-size=1K "$root" | cut -f1)
  install -D -t "$root/DEBIAN" packaging/deb/{postinst,prerm,postrm}
  {
    printf '%s: %s\n' Package berth Version "$version" Architecture "$arch" Maintainer "$maintainer" Installed-Size "$size"
    sed "s/@LIBRARIES@/${glibc:+libc6 (>= $glibc), libgcc-s1, }/" packaging/deb/control
  } >"$root/DEBIAN/control"
  (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$root" "$file" >/dev/null
  echo "$file"
}
