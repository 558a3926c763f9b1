# shellcheck shell=bash disable=SC2154  # scripts/package sets the variables

pack_pypi() {
  local tag glibc pep440=${version/\~/}
  local info=$stage/wheel/berth_mcp-$pep440.dist-info
  need_python_tools
  if [[ $system == darwin ]]; then
    tag=macosx_11_0_${cpu/aarch64/arm64}
  else
    glibc=$(glibc_version "$bin")
    tag=manylinux_$(cut -d. -f1,2 --output-delimiter=_ <<<"${glibc:-2.17}")_$cpu
  fi

  install -D -m 644 -t "$stage/wheel/berth_mcp" packaging/pypi/berth_mcp/__init__.py
  lay_out_for_a_cache "$stage/wheel/berth_mcp/bin"
  install -D -m 644 -t "$info/licenses" LICENSE
  printf '%s: %s\n' Wheel-Version 1.0 Generator berth Root-Is-Purelib false Tag "py3-none-$tag" >"$info/WHEEL"
  printf '%s\n' '[console_scripts]' 'berth = berth_mcp:berth' 'berth-do = berth_mcp:do' 'berth-mcp = berth_mcp:mcp' >"$info/entry_points.txt"
  {
    printf '%s: %s\n' Metadata-Version 2.4 Name berth-mcp Version "$pep440" Summary "A self-hosted browser for AI agents" \
      License-Expression MIT License-File LICENSE Project-URL "Source, https://github.com/$repository" \
      Requires-Python '>=3.8' Description-Content-Type text/markdown
    echo
    sed "s,OWNER/berth,$repository," packaging/README.md
  } >"$info/METADATA"
  wheel pack --dest-dir "$out" "$stage/wheel" >&2
  echo "$out/berth_mcp-$pep440-py3-none-$tag.whl"
}
