//! The registers of the SX1276, in its long-range mode.

use embedded_hal_async::spi::{Operation, SpiDevice};

use crate::{Error, Packet};

const FIFO: u8 = 0x00;
const MODE: u8 = 0x01;
const FREQUENCY: u8 = 0x06;
const FIFO_POINTER: u8 = 0x0D;
const LAST_PACKET_ADDRESS: u8 = 0x10;
const FLAGS: u8 = 0x12;
const PAYLOAD_LENGTH: u8 = 0x22;
const PIN_MAPPING: u8 = 0x40;
const VERSION: u8 = 0x42;
/// Added to a register's address.
const WRITE: u8 = 0x80;

const SLEEP: u8 = 0x80;
const STANDBY: u8 = 0x81;
const TRANSMIT: u8 = 0x83;
const RECEIVE: u8 = 0x85;

const SX1276: u8 = 0x12;
const AT_868_MHZ: [u8; 3] = [0xD9, 0x00, 0x00];
const TRANSMIT_ADDRESS: u8 = 0x80;
const PIN_ON_RECEIVED: u8 = 0x00;
const PIN_ON_TRANSMITTED: u8 = 0x40;
const ALL_FLAGS: u8 = 0xFF;
const BAD_CHECKSUM: u8 = 0x20;

/// The radio on its bus.
pub struct Chip<Spi>(pub Spi);

impl<Spi: SpiDevice> Chip<Spi> {
    /// Leaves the chip asleep.
    pub(crate) async fn configure(&mut self) -> Result<(), Error> {
        if self.read(VERSION).await? != SX1276 {
            return Err(Error::WrongChip);
        }
        // The chip takes the bit for long range only when it sleeps already.
        self.set(&[(MODE, SLEEP), (MODE, SLEEP)]).await?;
        self.write(FREQUENCY, &AT_868_MHZ).await
    }

    pub(crate) async fn transmit(&mut self, packet: &Packet) -> Result<(), Error> {
        self.set(&[(MODE, STANDBY), (FIFO_POINTER, TRANSMIT_ADDRESS), (PAYLOAD_LENGTH, 4)]).await?;
        self.write(FIFO, packet).await?;
        self.set(&[(PIN_MAPPING, PIN_ON_TRANSMITTED), (FLAGS, ALL_FLAGS), (MODE, TRANSMIT)]).await
    }

    pub(crate) async fn listen(&mut self) -> Result<(), Error> {
        self.set(&[(PIN_MAPPING, PIN_ON_RECEIVED), (FLAGS, ALL_FLAGS), (MODE, RECEIVE)]).await
    }

    /// The first byte of the packet that has come, unless that is damaged. The chip goes on listening.
    pub(crate) async fn take_reply(&mut self) -> Result<Option<u8>, Error> {
        let (flags, address) = (self.read(FLAGS).await?, self.read(LAST_PACKET_ADDRESS).await?);
        self.set(&[(FLAGS, ALL_FLAGS), (FIFO_POINTER, address)]).await?;
        Ok((flags & BAD_CHECKSUM == 0).then_some(self.read(FIFO).await?))
    }

    pub(crate) async fn sleep(&mut self) -> Result<(), Error> {
        self.write(MODE, &[SLEEP]).await
    }

    async fn set(&mut self, values: &[(u8, u8)]) -> Result<(), Error> {
        for &(register, value) in values {
            self.write(register, &[value]).await?;
        }
        Ok(())
    }

    async fn write(&mut self, register: u8, bytes: &[u8]) -> Result<(), Error> {
        let transfer = &mut [Operation::Write(&[register | WRITE]), Operation::Write(bytes)];
        self.0.transaction(transfer).await.map_err(|_| Error::Bus)
    }

    async fn read(&mut self, register: u8) -> Result<u8, Error> {
        let mut value = [0];
        let transfer = &mut [Operation::Write(&[register]), Operation::Read(&mut value)];
        self.0.transaction(transfer).await.map_err(|_| Error::Bus)?;
        Ok(value[0])
    }
}
