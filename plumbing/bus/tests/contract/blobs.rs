use std::time::Duration;

use dramaturg_bus::limits::{MESSAGE_BYTES, NAME_BYTES};
use dramaturg_bus::{Bus, Error, Retention};

use crate::{patterned, roomy, until};

on_both_buses!(
    a_blob_of_any_size_comes_back_whole,
    blobs_are_listed_replaced_and_deleted,
    a_key_is_any_text_within_limits,
    a_full_store_refuses_and_loses_nothing,
    a_store_whose_bound_was_lowered_can_be_cleared,
    deleted_blobs_leave_nothing_behind,
    blobs_go_when_they_are_old,
);

async fn a_blob_of_any_size_comes_back_whole(a: Bus, b: Bus) {
    let (a, b) = (a.blobs("s", roomy()).await.unwrap(), b.blobs("s", roomy()).await.unwrap());
    for size in [0, 1, MESSAGE_BYTES, 5 * MESSAGE_BYTES + 1] {
        a.put("snapshot", patterned(size)).await.unwrap();
        assert!(b.get("snapshot").await == Ok(Some(patterned(size))), "{size} bytes");
    }
}

async fn blobs_are_listed_replaced_and_deleted(a: Bus, _: Bus) {
    let store = a.blobs("s", roomy()).await.unwrap();
    assert_eq!(store.keys().await, Ok(vec![]));
    for (key, value) in [("c", "old"), ("a", "1"), ("b", "2"), ("c", "new")] {
        store.put(key, value.into()).await.unwrap();
    }
    for key in ["b", "b", "never"] {
        store.delete(key).await.unwrap();
        assert_eq!(store.get(key).await, Ok(None));
    }
    assert_eq!(store.keys().await.unwrap(), ["a", "c"]);
    assert_eq!(store.get("c").await, Ok(Some("new".into())));
    assert_eq!(a.blobs("other", roomy()).await.unwrap().get("c").await, Ok(None));
}

async fn a_key_is_any_text_within_limits(a: Bus, _: Bus) {
    let store = a.blobs("s", roomy()).await.unwrap();
    let keys = ["*", "../a b.>\n", &"x".repeat(NAME_BYTES), "🐟"].map(String::from);
    for key in &keys {
        store.put(key, key.clone().into()).await.unwrap();
        assert_eq!(store.get(key).await, Ok(Some(key.clone().into())));
    }
    assert_eq!(store.keys().await.unwrap(), keys);
    assert!(matches!(store.put("", "".into()).await, Err(Error::Invalid { .. })));
    assert!(matches!(store.get(&"x".repeat(NAME_BYTES + 1)).await, Err(Error::TooLarge { .. })));
}

async fn a_full_store_refuses_and_loses_nothing(a: Bus, _: Bus) {
    let store = a.blobs("s", Retention::bytes(1_000_000)).await.unwrap();
    store.put("first", patterned(600_000)).await.unwrap();
    for key in ["second", "first"] {
        assert_eq!(store.put(key, patterned(500_000)).await, Err(Error::Full));
    }
    assert!(store.get("first").await == Ok(Some(patterned(600_000))));
    store.delete("first").await.unwrap();
    store.put("second", patterned(900_000)).await.unwrap();
}

async fn a_store_whose_bound_was_lowered_can_be_cleared(a: Bus, _: Bus) {
    a.blobs("s", roomy()).await.unwrap().put("large", patterned(600_000)).await.unwrap();
    let store = a.blobs("s", Retention::bytes(300_000)).await.unwrap();
    assert_eq!(store.delete("large").await, Ok(()));
    assert_eq!(store.put("small", patterned(200_000)).await, Ok(()));
}

async fn deleted_blobs_leave_nothing_behind(a: Bus, _: Bus) {
    let store = a.blobs("s", Retention::bytes(20_000)).await.unwrap();
    for number in 0..100 {
        let key = format!("snapshot {number}");
        assert_eq!(store.put(&key, patterned(100)).await, Ok(()));
        store.delete(&key).await.unwrap();
    }
}

async fn blobs_go_when_they_are_old(a: Bus, _: Bus) {
    let retention = Retention { max_age: Some(Duration::from_millis(200)), ..roomy() };
    let store = a.blobs("s", retention).await.unwrap();
    store.put("snapshot", "state".into()).await.unwrap();
    until(async || store.keys().await == Ok(vec![])).await;
    assert_eq!(store.get("snapshot").await, Ok(None));
}
