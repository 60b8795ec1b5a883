use crate::fault::Fault;

/// The words and signs of a module, without its comments.
pub(super) struct Tokens<'a> {
    all: Vec<&'a str>,
    pub position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_.$%".contains(letter);
        let mut all = Vec::new();
        for line in text.lines() {
            let mut rest = line.split("//").next().unwrap_or_default().trim_start();
            while let Some(first) = rest.chars().next() {
                let len = match first {
                    '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                    _ => rest.find(|it| !is_word(it)).unwrap_or(rest.len()).max(first.len_utf8()),
                };
                all.push(&rest[..len]);
                rest = rest[len..].trim_start();
            }
        }
        Self { all, position: 0 }
    }

    /// Past the end it is empty.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.all.get(self.position + ahead).copied().unwrap_or_default()
    }

    pub fn next(&mut self) -> Result<&'a str, Fault> {
        self.position += 1;
        self.all.get(self.position - 1).copied().ok_or(Fault::malformed("it is cut short"))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.peek(0) == token;
        self.position += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Fault> {
        match self.next()? {
            found if found == token => Ok(()),
            found => Err(Fault::malformed(format!("`{found}` stands where `{token}` should"))),
        }
    }

    pub fn is_at_number(&self) -> bool {
        self.peek(0).starts_with(|first: char| first == '-' || first.is_ascii_digit())
    }

    /// An integer, or the bits of a float.
    pub fn number(&mut self) -> Result<u64, Fault> {
        let (is_negative, word) = (self.eat("-"), self.next()?.trim_end_matches('U'));
        let value = match word.split_at_checked(2) {
            Some(("0x" | "0X" | "0f" | "0F" | "0d" | "0D", digits)) => {
                u64::from_str_radix(digits, 16)
            }
            _ => word.parse(),
        };
        let value = value.map_err(|_| Fault::malformed(format!("`{word}` is no number")))?;
        Ok(if is_negative { value.wrapping_neg() } else { value })
    }

    /// The statement that starts here, for messages.
    pub fn statement(&self) -> String {
        let words =
            self.all[self.position.min(self.all.len())..].iter().take_while(|it| **it != ";");
        Vec::from_iter(words.copied()).join(" ").replace(" ,", ",").replace("@ ", "@")
    }
}
