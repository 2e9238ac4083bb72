use super::*;
use crate::Config;
use crate::storage::presets;

fn read(text: &str) -> Result<Config> {
    Config::read(&parse(text, "my.toml")?)
}

fn saved(bytes: &[u8]) -> Result<Config> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("老虎 配置.txt");
    std::fs::write(&path, bytes).unwrap();
    Config::load(&path, &[])
}

fn full_width(text: &str) -> String {
    let widen = |c: char| match c {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(c as u32 + 0xfee0).unwrap(),
        other => other,
    };
    text.chars().map(widen).collect()
}

#[test]
fn every_preset_reads_the_same_however_it_is_saved() {
    for (name, toml) in presets::TRAINING {
        let expected = read(toml).unwrap();
        assert_eq!(read(&expected.to_toml().unwrap()).unwrap(), expected);
        let json = serde_json::to_string_pretty(&toml.parse::<toml::Table>().unwrap()).unwrap();
        for text in [*toml, &json] {
            let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
                text.encode_utf16().flat_map(bytes).collect()
            };
            let forms: [Vec<u8>; 8] = [
                format!("\u{feff}{text}").into(),
                text.replace('\n', "\r\n").into(),
                text.replace('\n', "\r").into(),
                text.replace('\n', " \t\n\n \u{a0}").into(),
                text.to_uppercase().into(),
                encoding_rs::GB18030.encode(&format!("# 老虎\n{text}")).0.into(),
                utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
                utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            ];
            for (index, form) in forms.iter().enumerate() {
                let mut found = saved(form).unwrap();
                // Paths and players are kept as written.
                let written = [&mut found.evaluation.opponent, &mut found.train.start_from];
                written
                    .into_iter()
                    .chain(&mut found.opponents.players)
                    .for_each(|text| text.make_ascii_lowercase());
                assert_eq!(found, expected, "{name}, form {index}");
            }
        }
    }
}

#[test]
fn a_chinese_keyboard_and_any_spelling_of_a_number_work() {
    let expected =
        read("[rules]\nplacement=['a3','e5']\n[learner]\nwindow=100000\nlearning_rate=0.001")
            .unwrap();
    for text in [
        &full_width(
            "[rules]\nplacement = [\"a3\", \"e5\"]\n[learner]\nwindow = 1e5\nlearning_rate = 1e-3",
        ),
        "【rules】\nplacement＝【“a3”、“e5”】\n【learner】\nwindow＝100_000\nlearning-rate＝0。001",
        r#"{"rules": {"placement": "A3 E5"}, "learner": {"window": 100_000, "learning_rate": "1E-3"}}"#,
        "```json\n// mine\n{\"rules\": {\"placement\": [\"a3\", \"e5\",],},\n\"learner\": {\"window\": 1e5, \"learning_rate\": 0.001},\n}\n```",
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn paths_in_quotes_are_kept_as_written() {
    for (written, path) in [
        (r#""C:\runs\new （1）\Best #2""#, r"C:\runs\new （1）\Best #2"),
        (r#""C:\\runs\\\u8001""#, r"C:\runs\老"),
        (r"'C:\runs\1_000'", r"C:\runs\1_000"),
    ] {
        assert_eq!(
            read(&format!("[train]\nstart_from = {written}")).unwrap().train.start_from,
            path
        );
    }
}

#[test]
fn errors_name_the_file_the_line_the_key_and_the_fix() {
    for (text, expected) in [
        (
            "[train]\n\niteratons = 3",
            "my.toml:3: unknown key train.iteratons; did you mean train.iterations?",
        ),
        ("[train]\nwidth = 3", "my.toml:2: unknown key train.width; did you mean network.width?"),
        ("seed = 3", "my.toml:1: unknown key seed; did you mean train.seed?"),
        ("[netwrok]\nwidth = 3", "my.toml:1: unknown section [netwrok]; did you mean network?"),
        (
            "[network]\nwidth = 1e9",
            "my.toml:2: network.width is `1e9`, but must be a whole number from 8 to 2048",
        ),
        (
            "[train]\niterations = 2.5",
            "my.toml:2: train.iterations is `2.5`, but must be a whole number",
        ),
        (
            "[selfplay]\nnoise = nan",
            "my.toml:2: selfplay.noise is `nan`, but must be a number from 0 to 1",
        ),
        ("[train]\nseed = 1\n\"Seed\" = 2", "my.toml:3: Seed is also set at my.toml:2"),
        ("[train]\nseed 1", "my.toml:2: "),
        (
            "{\n\"rules\": {\n\"first\": \"cats\"}}",
            "my.toml:3: rules.first is `cats`, but must be one of \"children\"",
        ),
        ("{\"train\": {\"seed\": 1,\n\"seed\": 2}}", "my.toml:2: seed is also set at my.toml:1"),
        ("# nothing", "my.toml: it holds no settings"),
        (
            "[network]\nremarks = 1",
            "my.toml:2: unknown key network.remarks; the keys there are width",
        ),
        ("[network]\nkind = 1", "my.toml:2: unknown key network.kind; the keys there are width"),
        ("version = 4", "my.toml: its format is version 4"),
        (&format!("a = {}", "[".repeat(100_000)), "my.toml:1: brackets nest more than 16 deep"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!(saved(&vec![b' '; 2_000_000]).unwrap_err().to_string().contains("larger than 1.0 MB"));
}

#[test]
fn bytes_that_cannot_be_decoded_are_reported() {
    let error = saved(b"\xef\xbb\xbf[train]\n\nstart_from = 'a\xff'").unwrap_err().to_string();
    assert!(error.contains(":3: some bytes here are not UTF-8"), "{error}");
    let unmarked: Vec<u8> = "[train]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(saved(&unmarked).unwrap_err().to_string().contains("UTF-16 without a byte-order mark"));
}

#[test]
fn a_path_in_gb18030_keeps_its_characters() {
    for path in ["老虎", "模型/最好", "𠀀é"] {
        let text = format!("[train]\nstart_from = '{path}'");
        assert_eq!(saved(&encoding_rs::GB18030.encode(&text).0).unwrap().train.start_from, path);
    }
}

#[test]
fn whatever_path_we_write_is_read_back() {
    for path in ["it's", r"C:\it's\new", r#"a "b" it's\n #1"#, "a // b", "“甲”", "'a'"] {
        let mut config = read("version = 1").unwrap();
        config.train.start_from = path.into();
        let text = config.to_toml().unwrap();
        assert_eq!(Config::read(&parse_strictly(&text, "ours").unwrap()).unwrap(), config);
        assert_eq!(read(&text).unwrap(), config, "{path}");
    }
}
