//! The sample game, from source and from its archives.

use callsheet::runtime::{Happening, Prompt, Restored, Save};

use super::support::{pilot, played, sample, start};
use crate::support::{Folder, items, text};

fn walkthrough(game: &Folder) -> String {
    String::from_utf8(game.read("walkthrough.txt")).unwrap()
}

#[test]
fn a_recording_finishes_it_from_source_and_from_its_archives_in_both_languages() {
    let game = sample();
    assert!(!game.ok("build").text().contains("Updated"), "its catalogs are out of date");
    assert_eq!(game.list("build"), ["GAME.MIX", "SCENES.MIX", "TEXT.MIX", "callsheet.toml"]);
    game.ok("play --inputs walkthrough.txt --record recorded");
    for (language, line) in [("en", "message Odile: Stand back."), ("fr", "message Odile: Recule.")]
    {
        let from_source = played(&game, &format!("--inputs walkthrough.txt --language {language}"));
        assert!(
            from_source.contains(&line.into())
                && from_source.ends_with(&["ending Homecoming".into()])
        );
        for options in
            ["--inputs recorded", "build --inputs recorded", "build --inputs walkthrough.txt"]
        {
            assert_eq!(played(&game, &format!("{options} --language {language}")), from_source);
        }
    }
    game.ok("check build").says("No findings: checked 9 scenes in 2 languages");
    game.run("new .").expect(2).says("not empty");
}

#[test]
fn writing_and_restoring_a_snapshot_at_random_frames_changes_nothing() {
    let game = sample();
    let (mut plain, mut restored, mut pilot) =
        (start(&game), start(&game), pilot(&walkthrough(&game)));
    let (mut random, mut in_cutscenes) = (fastrand::Rng::with_seed(7), 0);
    while let Some(input) = pilot.next(&mut plain).unwrap() {
        if random.u8(..16) == 0 {
            in_cutscenes += u32::from(!restored.engine().is_idle());
            assert_eq!(restored.restore(&restored.engine().snapshot()), Ok(Restored::Exactly));
        }
        plain.step(input).unwrap();
        restored.step(input).unwrap();
        assert_eq!(restored.engine().happenings(), plain.engine().happenings());
        assert_eq!(restored.engine().state(), plain.engine().state());
    }
    assert!(in_cutscenes > 20 && matches!(restored.engine().prompt(), Some(Prompt::Over(Some(_)))));
}

#[test]
fn it_can_be_finished_from_a_save_at_any_door() {
    let game = sample();
    let (inputs, mut play) = (walkthrough(&game), start(&game));
    let beginning = play.mark();
    // The gate's timer is not saved, so a save at the tower's door is made before the winch.
    let doors = inputs.match_indices("\nexit ").chain(inputs.match_indices("\nsearch Winch"));
    for (door, _) in doors.filter(|(at, _)| !inputs[*at..].starts_with("\nexit Tower")) {
        for half in [&inputs[..door], &inputs[door..]] {
            let mut pilot = pilot(half);
            while let Some(input) = pilot.next(&mut play).unwrap() {
                play.step(input).unwrap();
            }
            let (save, is_over) = (
                play.engine().save().unwrap().to_bytes(),
                play.engine().happenings().contains(&Happening::Ending { ending: 0 }),
            );
            play.rewind(beginning.clone());
            assert_eq!(is_over, half.ends_with("cast Gust\n"));
            if !is_over {
                assert!(play.load(&Save::parse(&save).unwrap()).unwrap().is_empty());
            }
        }
    }
}

#[test]
fn its_mod_overrides_a_line_and_a_table_loose_or_packed() {
    let game =
        sample().file("shop", "scene Market\nset coins=10\ntalk Chandler\nbuy Oil\ntalk Ada");
    game.ok("build");
    game.run("play --inputs shop").expect(2).says("too few coins");
    let is_modded = |options: &str| {
        game.ok(&format!("play {options} --inputs shop"))
            .says("Spring sale!")
            .says("coins change=-10")
            .says("goes the gull")
    };
    is_modded("--mod mods/spring-sale");
    game.ok("check --mod mods/spring-sale").says("No findings");
    assert_eq!(
        game.source("prices.txt --mod mods/spring-sale").unwrap(),
        "mods/spring-sale/prices.txt"
    );
    assert_eq!(game.source("prices.txt").unwrap(), "tables/prices.txt");

    game.ok("pack mods/spring-sale -o build/MOD01.MIX");
    is_modded("build");
    assert_eq!(game.mounts("--game build"), ["MOD01.MIX", "GAME.MIX", "SCENES.MIX", "TEXT.MIX"]);
    game.ok("why en.po --game build")
        .says("en.po comes from MOD01.MIX")
        .says("supplies the messages that the earlier copies lack");
    game.file("build/en.po", "msgctxt \"Market.OilForTheLihgtId\"\nmsgid \"a\"\nmsgstr \"b\"")
        .ok("check build")
        .says("did you mean `Market.OilForTheLightId`?");
}

#[test]
fn it_boots_by_its_plans_and_keeps_one_scene_in_memory() {
    let answer = sample().json("load --level Grotto,Deep --language fr");
    let steps: Vec<String> = items(&answer["steps"])
        .filter(|step| step["status"] == "done")
        .map(|step| format!("{} {}", text(&step["action"]), text(&step["file"])))
        .collect();
    let expected = "load game.bin, load fr.po, load en.po, load tables.def, load prices.txt, load peal.txt, load grotto.code, load grotto.map, load tides.code, \
        unload grotto.code, unload grotto.map, load grotto.code, load deep.map";
    assert_eq!(steps.join(", "), expected);
}

#[test]
fn a_mod_may_be_laid_out_as_a_project_and_what_does_not_fit_is_told() {
    let game = sample()
        .file("m/tables/prices.txt", "1, 2")
        .file("m/scenes/extra.scene", "")
        .file("m/price.txt", "1");
    assert_eq!(
        game.findings("check --mod m"),
        ["warning unfit-mod m/price.txt", "warning unfit-mod m/tables/prices.txt"]
    );
    game.ok("check --mod m")
        .says("m/scenes/extra.scene")
        .says("has 2 values, and the game's has 5");
}
