# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

pack_rpm() {
  need rpmbuild rpm
  lay_out_beyond_debian "$stage/root/usr"
  rpmbuild -bb --quiet --target "$cpu" packaging/rpm/berth.spec --define "berth_version $version" --define "tree $stage/root" \
    --define "hooks $PWD/packaging/hooks.sh" --define "_topdir $stage/rpm" --define "_buildhost localhost" \
    --define "_binary_payload w9.zstdio" --define "use_source_date_epoch_as_buildtime 1" \
    --define "clamp_mtime_to_source_date_epoch 1" >&2
  cp "$stage/rpm/RPMS/$cpu/berth-$version-1.$cpu.rpm" "$out"
  echo "$out/berth-$version-1.$cpu.rpm"
}
