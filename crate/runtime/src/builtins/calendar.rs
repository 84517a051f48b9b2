//! Times as milliseconds since 1970, and their calendar fields. The time zone is always UTC, so
//! that a program prints the same for everyone.

const DAY: i64 = 86_400_000;
const LATEST: f64 = 8.64e15;
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// Year, month (from 0), day, hours, minutes, seconds and milliseconds.
pub type Fields = [f64; 7];

/// Fields out of range carry into their neighbours.
pub fn compose(fields: Fields) -> f64 {
    let [year, month, day, hours, minutes, seconds, milliseconds] = fields.map(f64::trunc);
    let year = year + f64::floor(month / 12.0);
    if !fields.iter().all(|field| field.is_finite()) || year.abs() > 1e6 {
        return f64::NAN;
    }
    let month = libm::fmod(libm::fmod(month, 12.0) + 12.0, 12.0) as usize;
    let days = first_day_of_month(year as i64, month) as f64 + day - 1.0;
    clip(days * DAY as f64 + (hours * 3_600_000.0 + minutes * 60_000.0 + seconds * 1000.0 + milliseconds))
}

pub fn clip(time: f64) -> f64 {
    if time.abs() <= LATEST { f64::trunc(time) + 0.0 } else { f64::NAN }
}

/// A valid time, taken apart.
#[derive(Clone, Copy)]
pub struct Civil {
    year: i64,
    month: usize,
    day: i64,
    pub weekday: usize,
    hours: i64,
    minutes: i64,
    seconds: i64,
    milliseconds: i64,
}

impl Civil {
    pub fn of(time: f64) -> Option<Civil> {
        if time.is_nan() {
            return None;
        }
        let (days, rest) = ((time as i64).div_euclid(DAY), (time as i64).rem_euclid(DAY));
        let mut year = 1971 + (days * 400).div_euclid(146_097);
        while first_day_of_month(year, 0) > days {
            year -= 1;
        }
        let month = (0..12).rfind(|&month| first_day_of_month(year, month) <= days)?;
        Some(Civil {
            year,
            month,
            day: days - first_day_of_month(year, month) + 1,
            weekday: (days + 4).rem_euclid(7) as usize,
            hours: rest / 3_600_000,
            minutes: rest / 60_000 % 60,
            seconds: rest / 1000 % 60,
            milliseconds: rest % 1000,
        })
    }

    pub fn fields(self) -> Fields {
        let Civil { year, month, day, hours, minutes, seconds, milliseconds, .. } = self;
        [year, month as i64, day, hours, minutes, seconds, milliseconds].map(|field| field as f64)
    }

    pub fn iso_text(self) -> String {
        let Civil { year, month, day, milliseconds, .. } = self;
        let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
        format!("{year}-{:02}-{day:02}T{}.{milliseconds:03}Z", month + 1, self.clock())
    }

    pub fn text(self) -> String {
        format!("{} {}", self.date_text(), self.time_text())
    }

    pub fn date_text(self) -> String {
        format!("{} {} {:02} {}", WEEKDAYS[self.weekday], MONTHS[self.month], self.day, self.padded_year())
    }

    pub fn time_text(self) -> String {
        format!("{} GMT+0000 (Coordinated Universal Time)", self.clock())
    }

    pub fn utc_text(self) -> String {
        let (weekday, month) = (WEEKDAYS[self.weekday], MONTHS[self.month]);
        format!("{weekday}, {:02} {month} {} {} GMT", self.day, self.padded_year(), self.clock())
    }

    pub fn english_text(self) -> String {
        format!("{}, {}", self.english_date_text(), self.english_time_text())
    }

    pub fn english_date_text(self) -> String {
        format!("{}/{}/{}", self.month + 1, self.day, self.year)
    }

    pub fn english_time_text(self) -> String {
        let half = if self.hours < 12 { "AM" } else { "PM" };
        format!("{}:{:02}:{:02} {half}", (self.hours + 11) % 12 + 1, self.minutes, self.seconds)
    }

    fn clock(self) -> String {
        format!("{:02}:{:02}:{:02}", self.hours, self.minutes, self.seconds)
    }

    fn padded_year(self) -> String {
        format!("{}{:04}", if self.year < 0 { "-" } else { "" }, self.year.abs())
    }
}

fn first_day_of_month(year: i64, month: usize) -> i64 {
    const DAYS_BEFORE: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let leap_days_through = |year: i64| year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let leap_days = leap_days_through(year - i64::from(month < 2)) - leap_days_through(1969);
    (year - 1970) * 365 + leap_days + DAYS_BEFORE[month]
}

/// `Date.parse`: the ISO format, or an English date such as `March 7, 2020 10:00 PM` or `3/7/2020`.
pub fn parse(text: &str) -> f64 {
    if text.starts_with("-000000") {
        return f64::NAN;
    }
    parse_iso(Scanner(text)).or_else(|| parse_english(Scanner(text))).unwrap_or(f64::NAN)
}

fn parse_iso(mut scanner: Scanner) -> Option<f64> {
    let year = match scanner.sign() {
        Some(sign) => sign * scanner.digits(6..=6)?,
        None => scanner.digits(4..=4)?,
    };
    let month = if scanner.skip('-') { scanner.digits(2..=2)? } else { 1.0 };
    let day = if scanner.skip('-') { scanner.digits(2..=2)? } else { 1.0 };
    let (mut clock, mut offset) = ([0.0; 4], 0.0);
    if scanner.skip('T') {
        let hours = scanner.digits(2..=2)?;
        clock = scanner.clock(hours)?;
        if !scanner.skip('Z') && !scanner.0.is_empty() {
            offset = scanner.offset()?;
        }
    }
    scanner.0.is_empty().then(|| checked_time([year, month, day], clock, offset))
}

fn parse_english(mut scanner: Scanner) -> Option<f64> {
    let (mut numbers, mut month_name, mut clock, mut offset) = (Vec::new(), None, None, 0.0);
    while let Some(next) = scanner.0.chars().next() {
        if next.is_ascii_digit() {
            let number = scanner.digits(1..=9)?;
            if scanner.0.starts_with(':') {
                clock = Some(scanner.clock(number)?);
            } else if numbers.len() < 3 {
                numbers.push(number);
            } else {
                return None;
            }
        } else if next.is_ascii_alphabetic() {
            let word = scanner.take(|character| character.is_ascii_alphabetic()).to_ascii_uppercase();
            let month = MONTHS.iter().position(|month| word.starts_with(&month.to_ascii_uppercase()));
            match (word.as_str(), &mut clock) {
                _ if month.is_some() => month_name = month,
                ("AM", Some([hours, ..])) if *hours <= 12.0 => *hours %= 12.0,
                ("PM", Some([hours, ..])) if *hours <= 12.0 => *hours = *hours % 12.0 + 12.0,
                ("GMT" | "UTC" | "UT" | "Z", _) => clock = clock.or(Some([0.0; 4])),
                ("EDT", _) => offset = -240.0,
                ("EST" | "CDT", _) => offset = -300.0,
                ("CST" | "MDT", _) => offset = -360.0,
                ("MST" | "PDT", _) => offset = -420.0,
                ("PST", _) => offset = -480.0,
                _ if numbers.is_empty() => {}
                _ => return None,
            }
        } else if next == '(' {
            scanner.take(|character| character != ')');
        } else if clock.is_some() && matches!(next, '+' | '-') {
            offset = scanner.offset()?;
        } else {
            scanner.skip(next);
        }
    }
    let is_day = |number: f64| (1.0..=31.0).contains(&number);
    let [year, month, day] = match (month_name.map(|month| month as f64 + 1.0), numbers.as_slice()) {
        (Some(month), &[day, year]) if is_day(day) => [year, month, day],
        (Some(month), &[year, day]) => [year, month, day],
        (Some(month), &[year]) if !is_day(year) => [year, month, 1.0],
        (None, &[month, day, year]) if is_day(month) => [year, month, day],
        (None, &[year, month, day]) => [year, month, day],
        (None, &[year, month]) if !is_day(year) => [year, month, 1.0],
        _ => return None,
    };
    let century = match year {
        ..50.0 => 2000.0,
        ..100.0 => 1900.0,
        _ => 0.0,
    };
    Some(checked_time([century + year, month, day], clock.unwrap_or_default(), offset))
}

fn checked_time([year, month, day]: [f64; 3], clock: [f64; 4], offset_minutes: f64) -> f64 {
    let [hours, minutes, seconds, milliseconds] = clock;
    let clock_is_valid = (hours < 24.0 && minutes < 60.0 && seconds < 60.0) || clock == [24.0, 0.0, 0.0, 0.0];
    if !(1.0..=12.0).contains(&month) || !(1.0..=31.0).contains(&day) || !clock_is_valid {
        return f64::NAN;
    }
    compose([year, month - 1.0, day, hours, minutes - offset_minutes, seconds, milliseconds])
}

struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    fn skip(&mut self, character: char) -> bool {
        self.0.strip_prefix(character).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|next| !wanted(next)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn digits(&mut self, count: std::ops::RangeInclusive<usize>) -> Option<f64> {
        let digits = self.take(|character| character.is_ascii_digit());
        digits.parse().ok().filter(|_| count.contains(&digits.len()))
    }

    fn sign(&mut self) -> Option<f64> {
        if self.skip('+') { Some(1.0) } else { self.skip('-').then_some(-1.0) }
    }

    /// What follows the hours in `10:30:15.250`.
    fn clock(&mut self, hours: f64) -> Option<[f64; 4]> {
        let minutes = self.skip(':').then(|| self.digits(1..=2))??;
        let seconds = if self.skip(':') { self.digits(1..=2)? } else { 0.0 };
        let fraction = if self.skip('.') { self.take(|character| character.is_ascii_digit()) } else { "" };
        Some([hours, minutes, seconds, format!("{fraction:0<3.3}").parse().ok()?])
    }

    /// `+01:30`, `-0800` or `+2`, in minutes.
    fn offset(&mut self) -> Option<f64> {
        let (sign, before) = (self.sign()?, self.0.len());
        let number = self.digits(1..=4)?;
        if before - self.0.len() > 2 {
            return Some(sign * (f64::floor(number / 100.0) * 60.0 + number % 100.0));
        }
        Some(sign * (number * 60.0 + if self.skip(':') { self.digits(2..=2)? } else { 0.0 }))
    }
}
