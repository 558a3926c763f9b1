//! Finds a declaration in the project's style sheets, where a development server has given no source map.

use std::collections::HashMap;

use berth_files::Size;
use berth_project_link::Project;
use berth_see::Declaration;

const MOST_FILES: usize = 40;
const LARGEST: Size = Size::megabytes(2);

/// The style sheets that one call has read: each one's path in the project and its text, by the name that led to it.
pub(super) struct StyleSources<'a> {
    project: Option<&'a Project>,
    read: HashMap<String, Option<(String, String)>>,
}

impl<'a> StyleSources<'a> {
    pub(super) fn of(project: Option<&'a Project>) -> Self {
        Self { project, read: HashMap::new() }
    }

    /// Gives the path and the line of a declaration, if it stands just once in `file` and those that it imports.
    pub(super) async fn find(&mut self, file: &str, declaration: &Declaration) -> Option<(String, usize)> {
        let (project, mut names, mut found) =
            (self.project?, vec![file.split('?').next()?.to_owned()], Vec::new());
        for index in 0..MOST_FILES {
            let Some(name) = names.get(index).cloned() else { break };
            if !self.read.contains_key(&name) && self.read.len() < MOST_FILES {
                let mut bytes = Vec::new();
                let path = project.read(&name, LARGEST, &mut bytes).await.ok();
                self.read
                    .insert(name.clone(), path.map(|path| (path, String::from_utf8_lossy(&bytes).into())));
            }
            let Some(Some((path, text))) = self.read.get(&name) else { continue };
            found.extend(
                lines_of(text, &declaration.selector, &declaration.text)
                    .map(|(is_exact, line)| (is_exact, path.clone(), line)),
            );
            let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
            names.extend(imports(text).map(|it| format!("{folder}/{it}")));
        }
        let has_exact = found.iter().any(|(is_exact, ..)| *is_exact);
        found.retain(|(is_exact, ..)| *is_exact == has_exact);
        found.sort();
        found.dedup();
        let [(_, path, line)] = found.try_into().ok()?;
        Some((path, line))
    }
}

fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.split("@import").skip(1).filter_map(|rest| rest.split(';').next()?.split(['"', '\'']).nth(1))
}

fn squeezed(text: &str) -> String {
    text.rsplit("*/").next().unwrap_or_default().replace(char::is_whitespace, "").replace('\'', "\"")
}

/// Lists the lines that have `declaration` in a block of `selector`, and says of each whether its block has just that
/// selector. A nested rule, or one of a CSS module, has only a part of what the browser sees.
fn lines_of(text: &str, selector: &str, declaration: &str) -> impl Iterator<Item = (bool, usize)> {
    let (selector, declaration, mut blocks, mut line) =
        (squeezed(selector), squeezed(declaration), Vec::new(), 1);
    text.split_inclusive(['{', '}', ';']).filter_map(move |piece| {
        let (content, start) = (piece.trim_end_matches(['{', '}', ';']), line);
        line += piece.matches('\n').count();
        if piece.ends_with('{') {
            blocks.push(squeezed(content));
            return None;
        }
        let block = if piece.ends_with('}') { blocks.pop() } else { blocks.last().cloned() }?;
        let name = block
            .rsplit(|it: char| !it.is_alphanumeric() && it != '-' && it != '_')
            .next()
            .filter(|it| !it.is_empty());
        let is_it = squeezed(content) == declaration
            && (block == selector
                || name.is_some_and(|it| {
                    selector
                        .split(|it: char| !it.is_alphanumeric() && it != '-')
                        .any(|word| word == it.trim_matches('_'))
                }));
        let own = content.rsplit("*/").next()?.trim_start();
        is_it.then(|| (block == selector, start + content.matches('\n').count() - own.matches('\n').count()))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::lines_of;

    #[test]
    fn a_declaration_is_found_in_its_own_block() {
        let text =
            "a { color: red }\n/* b */\n.card,\n.tile {\n  /* why */\n  color:red;\n  .title { gap:\n 0 }\n}";
        let found = |selector, declaration| lines_of(text, selector, declaration).collect::<Vec<_>>();
        assert_eq!(found("a", "color: red"), [(true, 1)]);
        assert_eq!(found(".card, .tile", "color: red"), [(true, 6)]);
        assert_eq!(found("._title_x7", "gap: 0"), [(false, 7)]);
        assert_eq!(found(".other", "gap: 0"), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_only_its_own_lines(text in r"(a|\{|\}|;|b:c|\n|/\*|\*/|é){0,20}") {
            prop_assert!(lines_of(&text, "a", "b: c").all(|(_, line)| text.lines().nth(line - 1).unwrap().contains("b:c")));
        }
    }
}
