//! A device's own connection to an MQTT broker. It has one so that it can have a will.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use dramaturg_devices::limits::MAX_WRITES;
use dramaturg_devices::protocol::mqtt::Mqtt;
use rumqttc::QoS::AtLeastOnce;
use rumqttc::{
    AsyncClient, Event, LastWill, MqttOptions, Outgoing, Packet, SubscribeFilter,
    SubscribeReasonCode,
};

use super::net::{self, Interface, doing};
use super::{Teller, Writes};

/// A broker gives a silent client half as long again before it publishes the will.
const KEEP_ALIVE: Duration = Duration::from_secs(4);

/// A packet over this ends the connection. Those that are merely too long are read and dropped.
const MAX_PACKET_BYTES: usize = 16 << 20;

/// Each connection has a clean session and a new client, so neither side has an old press or an
/// old pulse to deliver.
pub(super) async fn serve(mqtt: &Mqtt, teller: &Teller, writes: &mut Writes) -> io::Result<()> {
    let (interface, broker) = (Interface::of(&mqtt.network)?, net::resolve(&mqtt.broker).await?);
    let host =
        if broker.is_ipv6() { format!("[{}]", broker.ip()) } else { broker.ip().to_string() };
    let mut options = MqttOptions::new(&*teller.name, host, broker.port());
    options.set_keep_alive(KEEP_ALIVE).set_max_packet_size(MAX_PACKET_BYTES, MAX_PACKET_BYTES);
    if let Some(user) = &mqtt.user {
        options.set_credentials(user, mqtt.password.as_ref().map_or("", |it| it.expose()));
    }
    if let Some(will) = mqtt.will.clone() {
        options.set_last_will(LastWill::new(will.topic, will.payload, AtLeastOnce, will.retain));
    }
    let (client, mut connection) = AsyncClient::new(options, MAX_WRITES);
    connection.network_options.set_tcp_nodelay(true);
    #[cfg(target_os = "linux")]
    if let Some(interface) = &interface {
        connection.network_options.set_bind_device(&interface.name);
    }

    // A broker acknowledges in the order of publication.
    let unacknowledged = RefCell::new(VecDeque::new());
    let read = async {
        let (filters, mut heard) = (mqtt.filters(), Vec::new());
        // A broker may send what it has retained before it confirms the subscription.
        let mut has_status = false;
        loop {
            let event = connection.poll().await.map_err(|error| match error {
                rumqttc::ConnectionError::Io(error) => error,
                error => io::Error::other(error),
            });
            let packet =
                match event.map_err(doing(format!("reach the broker at {}", mqtt.broker)))? {
                    Event::Incoming(packet) => packet,
                    Event::Outgoing(Outgoing::Disconnect) => return Ok(()),
                    Event::Outgoing(_) => continue,
                };
            match packet {
                Packet::ConnAck(_) if filters.is_empty() => teller.online(),
                Packet::ConnAck(_) => {
                    let filters =
                        filters.iter().map(|it| SubscribeFilter::new(it.clone(), AtLeastOnce));
                    client.try_subscribe_many(filters).map_err(io::Error::other)?;
                }
                Packet::SubAck(ack) if ack.return_codes.contains(&SubscribeReasonCode::Failure) => {
                    return Err(io::Error::other("the broker refuses a subscription"));
                }
                Packet::SubAck(_) => match &mqtt.status {
                    Some(_) if has_status => {}
                    Some(status) => {
                        teller.offline(format!("it has not said on {status} that it is there"))
                    }
                    None => teller.online(),
                },
                Packet::Publish(it) => {
                    let status = mqtt.receive((&it.topic, &it.payload, it.retain), &mut heard);
                    has_status |= status.is_some();
                    match status {
                        Some(true) => teller.online(),
                        Some(false) => teller.offline("its status says so"),
                        None => {}
                    }
                    teller.heard(&mut heard).await;
                }
                Packet::PubAck(_) => {
                    let oldest = unacknowledged.borrow_mut().pop_front();
                    if let Some(ticket) = oldest {
                        teller.written(ticket, Ok(()));
                    }
                }
                _ => {}
            }
        }
    };
    let write = async {
        while let Some(write) = writes.next().await {
            match mqtt.publication(write.outlet, &write.values) {
                Ok(it) => {
                    unacknowledged.borrow_mut().push_back(write.ticket);
                    let retain = it.retain && !write.is_perishable;
                    client
                        .publish(it.topic, AtLeastOnce, retain, it.payload)
                        .await
                        .map_err(io::Error::other)?;
                }
                Err(why) => teller.written(write.ticket, Err(why.to_string())),
            }
        }
        // Saying goodbye keeps the will from being published.
        client.disconnect().await.map_err(io::Error::other)?;
        std::future::pending().await
    };
    tokio::select! {
        done = read => done,
        done = write => done,
        error = Interface::changed(&mqtt.network, &interface) => Err(error),
    }
}
