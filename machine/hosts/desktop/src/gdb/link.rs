//! The connection to gdb. `gdbstub` reads and writes single bytes, so both ways are buffered.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Result, bail};
use gdbstub::conn::Connection;

/// A debugger that takes nothing for this long is given up.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Link {
    stream: BufReader<TcpStream>,
    outgoing: Vec<u8>,
}

impl Link {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        Ok(Self {
            stream: BufReader::new(stream),
            outgoing: Vec::new(),
        })
    }

    /// The next byte, if it is here or comes within the wait.
    pub fn receive(&mut self, wait: Option<Duration>) -> Result<Option<u8>> {
        let mut byte = [0];
        let result = if self.stream.buffer().is_empty() {
            self.flush()?;
            self.stream.get_ref().set_read_timeout(wait)?;
            self.stream.get_ref().set_nonblocking(wait.is_none())?;
            let result = self.stream.read(&mut byte);
            self.stream.get_ref().set_nonblocking(false)?;
            result
        } else {
            self.stream.read(&mut byte)
        };
        match result {
            Ok(0) => bail!("the connection was closed"),
            Ok(_) => Ok(Some(byte[0])),
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted => Ok(None),
                _ => Err(error.into()),
            },
        }
    }

    /// Queues a packet that needs no escapes.
    pub fn send(&mut self, packet: &str) {
        let checksum = packet.bytes().fold(0, u8::wrapping_add);
        self.outgoing
            .extend(format!("${packet}#{checksum:02x}").bytes());
    }

    /// Shows text in gdb, which accepts it only while the program runs.
    pub fn print(&mut self, text: &str) {
        for piece in text.as_bytes().chunks(128) {
            let digits: Vec<_> = piece.iter().map(|byte| format!("{byte:02x}")).collect();
            self.send(&format!("O{}", digits.concat()));
        }
    }
}

impl Connection for Link {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.outgoing.push(byte);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let outgoing = std::mem::take(&mut self.outgoing);
        Write::write_all(self.stream.get_mut(), &outgoing)
    }
}
