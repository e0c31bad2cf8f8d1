//! Catalogs, as Poedit saves them.

use super::support::{played, project};
use crate::support::Folder;

const SOURCE: &str =
    "message Hello \"Hello, {number}.\"\nscene A\non enter { say Hello, 3; say \"Good bye.\" }";

/// Wrapped, with comments, flags, an obsolete entry and Windows line ends.
const FRENCH: &str = r#"# Notre équipe
msgid ""
msgstr ""
"Project-Id-Version: \n"
"Language: fr\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"
"X-Generator: Poedit 3.4\n"

# Tutoyer.
#: scenes/game.scene
msgctxt "Hello"
msgid "Hello, {number}."
msgstr ""
"Salut, \"l'ami\" "
"n° {number}."

msgctxt "A.GoodBye"
msgid "Good bye."
msgstr "Au revoir."

#~ msgctxt "Old"
#~ msgid "Old"
#~ msgstr "Vieux"
"#;

fn translated(source: &str) -> Folder {
    project(source).file("text/fr.po", format!("\u{feff}{}", FRENCH.replace('\n', "\r\n")))
}

fn french(game: &Folder) -> String {
    String::from_utf8(game.read("text/fr.po")).unwrap()
}

#[test]
fn a_language_is_played_from_its_catalog_and_falls_back_to_the_source() {
    let game = translated(&format!("{SOURCE}\non enter {{ say \"New.\" }}"));
    game.ok("play --frames 9 --language FR")
        .says("Salut, \"l'ami\" n° 3.")
        .says("Au revoir.")
        .says("New.");
    game.ok("play --frames 9").says("Hello, 3.");
    game.run("play --frames 9 --language de").expect(2).says("the choices are en, fr");
    game.ok("check --json").says("missing-message").says("A.New");
}

#[test]
fn build_merges_new_messages_and_loses_nothing() {
    let game = translated(&SOURCE.replace("Good bye.", "Farewell.")).file("text/de.po", "");
    game.ok("build").says("Updated text/de.po, text/en.po, text/fr.po");
    let merged = french(&game);
    for kept in [
        "# Notre équipe\r\n",
        "X-Generator: Poedit 3.4",
        "# Tutoyer.",
        "#~ msgstr \"Vieux\"",
        "#~ msgstr \"Au revoir.\"",
        "msgctxt \"A.Farewell\"\r\nmsgid \"Farewell.\"\r\nmsgstr \"\"",
    ] {
        assert!(merged.contains(kept), "{kept} is not in {merged}");
    }
    assert!(!game.ok("build").text().contains("Updated"));

    // The line comes back, in another scene.
    let game = game.file("scenes/game.scene", SOURCE.replace("scene A", "scene B"));
    game.ok("build");
    game.ok("play build --frames 9 --language fr").says("Au revoir.");
}

#[test]
fn a_translation_of_text_that_has_changed_is_not_used_until_it_is_confirmed() {
    let game = translated(&SOURCE.replace("Hello, {", "Welcome, {"));
    game.ok("play --frames 9 --language fr").says("Welcome, 3.");
    game.ok("build");
    assert!(french(&game).contains("#, fuzzy\r\nmsgctxt \"Hello\""));
    let confirmed = french(&game).replace("#, fuzzy\r\n", "");
    game.file("text/fr.po", confirmed).ok("play --frames 9 --language fr").says("Salut");
}

#[test]
fn a_message_may_have_its_text_only_in_the_catalogs() {
    let game = project("message Hello\nscene A\non enter { say Hello }");
    game.run("build").expect(1).says("text/en.po has no text for Hello");
    let filled = String::from_utf8(game.read("text/en.po"))
        .unwrap()
        .replace("msgid \"Hello\"\nmsgstr \"\"", "msgid \"Hello\"\nmsgstr \"Hi!\"");
    game.file("text/en.po", filled).ok("play --frames 9").says("message: Hi!");
}

#[test]
fn a_damaged_catalog_is_refused_with_its_line_and_left_alone() {
    for (from, to, cause) in [
        ("msgstr \"Au", "msgsrt \"Au", "fr.po:20"),
        ("Au revoir.\"", "Au revoir.", "fr.po:20"),
        ("Au revoir.", "Au \"revoir\".", "fr.po:20"),
        ("A.GoodBye", "Hello", "fr.po:18"),
    ] {
        let damaged = FRENCH.replace(from, to);
        let game = project(SOURCE).file("text/fr.po", &damaged);
        game.run("build").expect(1).says(cause);
        assert_eq!(french(&game), damaged);
    }
    for (to, cause) in
        [("{pgae}", "did you mean `page`?"), ("{item}", "its source text only 0 and 0")]
    {
        project(SOURCE)
            .file("text/fr.po", FRENCH.replace("Au revoir.", to))
            .run("check")
            .expect(1)
            .says("fr.po:18")
            .says(cause);
    }
}

#[test]
fn a_translation_stays_with_its_line_when_another_starts_alike_or_it_is_reworded() {
    let catalog = "msgctxt \"A.IDoNotKnowWhat\"\nmsgid \"I do not know what you want.\"\nmsgstr \"Que veux-tu ?\"\n";
    let mut game = project("").file("text/fr.po", catalog);
    let (want, other) =
        ("say \"I do not know what you want.\"", "say \"I do not know what to say.\"");
    for (lines, position) in [(vec![other, want], 1), (vec![want, other], 0), (vec![want], 0)] {
        game =
            game.file("scenes/game.scene", format!("scene A\non enter {{ {} }}", lines.join(";")));
        game.ok("build");
        let said = played(&game, "--frames 5 --language fr")
            .into_iter()
            .filter(|line| line.starts_with("message"));
        assert_eq!(
            said.map(|line| line.contains("veux")).collect::<Vec<_>>(),
            (0..lines.len()).map(|at| at == position).collect::<Vec<_>>()
        );
    }
    let game = game
        .file("scenes/game.scene", "scene A\non enter { say \"We do not know what you want.\" }");
    game.ok("build");
    assert!(french(&game).contains("#, fuzzy\nmsgctxt \"A.WeDoNotKnowWhat\""));
}
