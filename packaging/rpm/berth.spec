# pack.sh defines berth_version, tree and hooks.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none

Name: berth
Version: %{berth_version}
Release: 1
Summary: Self-hosted browser for AI agents
License: MIT
Requires: ca-certificates, systemd >= 252
Recommends: (chromium >= 140 or google-chrome-stable >= 140), liberation-sans-fonts

%description
Berth is an MCP server that gives each agent its own isolated, long-lived
session in one shared Chromium. It holds payments and deletions for a person,
and keeps pages away from the home network.

%install
cp -a %{tree}/. %{buildroot}

%post
%include %{hooks}
if [ "$1" = 1 ]; then post_install; else post_upgrade; fi

%preun
%include %{hooks}
if [ "$1" = 0 ]; then pre_remove; fi

%postun
%include %{hooks}
if [ "$1" = 0 ]; then post_remove; fi

%files
/usr/bin/berth*
/usr/lib/systemd/*/berth*
/usr/lib/sysusers.d/berth.conf
/usr/lib/tmpfiles.d/berth.conf
/usr/share/berth
/usr/share/bash-completion/completions/berth
/usr/share/fish/vendor_completions.d/berth.fish
/usr/share/zsh/site-functions/_berth
%doc /usr/share/doc/berth
%doc /usr/share/man/man1/berth*
%license /usr/share/licenses/berth
