use std::time::Duration;

use dramaturg_bus::limits::{ENTRY_BYTES, READ_ENTRIES};
use dramaturg_bus::{Bus, Entry, Error, Log, Retention, Sequence, Span};

use crate::{patterned, roomy, until};

on_both_buses!(
    entries_are_read_back_in_order,
    an_append_in_the_wrong_place_is_fenced,
    of_two_writers_with_the_same_entry_one_wins,
    an_append_can_be_made_again,
    the_oldest_entries_go_when_it_is_full,
    entries_go_when_they_are_old,
    an_entry_has_a_greatest_size,
    similar_names_are_different_logs,
);

pub fn entry(number: u64) -> Entry {
    Entry { sequence: Sequence(number), payload: format!("entry {number}").into() }
}

pub async fn fill(log: &dyn Log, numbers: impl IntoIterator<Item = u64>) {
    for number in numbers {
        let appended = log.append(Sequence(number - 1), entry(number).payload).await;
        assert_eq!(appended, Ok(Sequence(number)));
    }
}

fn span(first: u64, last: u64) -> Result<Span, Error> {
    Ok(Span { first: Sequence(first), last: Sequence(last) })
}

async fn entries_are_read_back_in_order(a: Bus, b: Bus) {
    let writer = a.log("show", roomy()).await.unwrap();
    assert_eq!(writer.span().await, span(1, 0));
    assert_eq!(writer.read(Sequence::NONE).await, Ok(vec![]));
    let batch = READ_ENTRIES as u64;
    fill(&*writer, 1..=batch + 1).await;

    let reader = b.log("show", roomy()).await.unwrap();
    assert_eq!(reader.span().await, span(1, batch + 1));
    assert_eq!(reader.read(Sequence::FIRST).await, Ok((1..=batch).map(entry).collect()));
    assert_eq!(reader.read(Sequence(batch + 1)).await, Ok(vec![entry(batch + 1)]));
    assert_eq!(reader.read(Sequence(batch + 2)).await, Ok(vec![]));
}

async fn an_append_in_the_wrong_place_is_fenced(a: Bus, b: Bus) {
    let leader = a.log("show", roomy()).await.unwrap();
    let standby = b.log("show", roomy()).await.unwrap();
    fill(&*leader, 1..=2).await;
    fill(&*standby, 3..=3).await;
    for after in [0, 1, 2, 4, 1000] {
        assert_eq!(leader.append(Sequence(after), "late".into()).await, Err(Error::Fenced));
    }
    assert_eq!(leader.read(Sequence::FIRST).await, Ok((1..=3).map(entry).collect()));
}

async fn of_two_writers_with_the_same_entry_one_wins(a: Bus, b: Bus) {
    let (a, b) = (a.log("show", roomy()).await.unwrap(), b.log("show", roomy()).await.unwrap());
    for after in (0..50).map(Sequence) {
        let (a, b) = tokio::join!(a.append(after, "mine".into()), b.append(after, "mine".into()));
        let outcomes = [a, b];
        assert!(outcomes.contains(&Ok(after.next())), "{outcomes:?}");
        assert!(outcomes.contains(&Err(Error::Fenced)), "{outcomes:?}");
    }
}

async fn an_append_can_be_made_again(a: Bus, _: Bus) {
    let log = a.log("show", roomy()).await.unwrap();
    fill(&*log, [1, 1, 2, 2, 1]).await;
    assert_eq!(log.span().await, span(1, 2));
}

async fn the_oldest_entries_go_when_it_is_full(a: Bus, _: Bus) {
    a.log("show", roomy()).await.unwrap();
    let log = a.log("show", Retention::bytes(35_000)).await.unwrap();
    for after in 0..10 {
        log.append(Sequence(after), patterned(10_000)).await.unwrap();
    }
    assert_eq!(log.append(Sequence(10), patterned(35_001)).await, Err(Error::Full));
    assert_eq!(log.span().await, span(8, 10));
    assert_eq!(log.read(Sequence(7)).await, Err(Error::Trimmed { first: Sequence(8) }));
}

async fn entries_go_when_they_are_old(a: Bus, _: Bus) {
    let retention = Retention { max_age: Some(Duration::from_millis(200)), ..roomy() };
    let log = a.log("show", retention).await.unwrap();
    fill(&*log, 1..=3).await;
    until(async || log.span().await == span(4, 3)).await;
    assert_eq!(log.append(Sequence::NONE, "anew".into()).await, Err(Error::Fenced));
    fill(&*log, 4..=4).await;
}

async fn an_entry_has_a_greatest_size(a: Bus, _: Bus) {
    let log = a.log("show", roomy()).await.unwrap();
    let refused = log.append(Sequence::NONE, patterned(ENTRY_BYTES + 1)).await;
    assert!(matches!(refused, Err(Error::TooLarge { limit: ENTRY_BYTES, .. })));
    log.append(Sequence::NONE, patterned(ENTRY_BYTES)).await.unwrap();
    log.append(Sequence::FIRST, patterned(0)).await.unwrap();
    let entries = log.read(Sequence::FIRST).await.unwrap();
    assert!(entries.into_iter().map(|entry| entry.payload).eq([ENTRY_BYTES, 0].map(patterned)));
}

async fn similar_names_are_different_logs(a: Bus, _: Bus) {
    for name in ["a.b", "a b", "a-b", "A-B", "", "../*", &"水族館".repeat(100)] {
        fill(&*a.log(name, Retention::bytes(1 << 20)).await.unwrap(), 1..=1).await;
    }
}
