//! The benchmarks themselves.

use quadrille_benches::{Filter, Rounds, benches, compare, fill_page, parse_outcomes};

#[test]
fn every_implementation_does_the_work() {
    let (benches, filter) = (benches(), Filter { entities: vec![2000], ..Filter::default() });
    for cases in filter.select(&benches).unwrap() {
        assert_eq!(compare(&cases, Rounds { rounds: 1, turn_ms: 0 }).unwrap().len(), cases.len());
    }
}

#[test]
fn an_unknown_name_is_refused_with_the_known_ones() {
    let filter = Filter { benches: vec!["swam".into()], ..Filter::default() };
    let error = filter.select(&benches()).err().unwrap();
    assert!(error.contains("`swam`") && error.contains("swarm"), "{error}");
}

#[test]
fn a_page_gets_the_median_of_the_rounds_ratios_or_is_refused() {
    let json = r#"{"bench":"swarm","entities":1000,"impl":"ours","ns_per_entity":2,"rounds":[1,2,10]}
        {"bench":"swarm","entities":1000,"impl":"theirs","ns_per_entity":20,"rounds":[3,20,30]}"#;
    let (outcomes, page) =
        (parse_outcomes(json).unwrap(), "a\n<!-- figures: swarm -->\nold\n<!-- end -->\nb");
    let filled = fill_page(page, &outcomes, &[]).unwrap();
    assert!(filled.contains("20.0 (3.0x)") && !filled.contains("old") && filled.ends_with("\nb"), "{filled}");
    assert_eq!(fill_page(&filled, &outcomes, &[]).unwrap(), filled);
    assert!(fill_page(page, &[], &[]).unwrap_err().contains("`swarm`"));
    assert!(parse_outcomes("\n{").unwrap_err().starts_with("line 2"));
}
