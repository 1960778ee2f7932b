//! Word wrapping.

/// Cuts a text into lines no wider than `width`, at its own line breaks and then between words.
///
/// `step` is how far a letter moves the pen, given the letter before it on the line. A line may also end after a
/// hyphen or a slash, and a word that is too wide for a whole line is cut where it overflows.
pub(crate) fn lines(
    text: &str,
    width: f32,
    step: impl Fn(Option<char>, char) -> f32,
) -> impl Iterator<Item = &str> {
    let mut paragraphs = text.lines();
    let mut rest = None;
    std::iter::from_fn(move || {
        let paragraph = rest.take().or_else(|| paragraphs.next())?;
        let Some(end) = break_point(paragraph, width, &step) else { return Some(paragraph) };
        rest = Some(paragraph[end..].trim_start_matches(' ')).filter(|rest| !rest.is_empty());
        Some(paragraph[..end].trim_end_matches(' '))
    })
}

/// Where the first line ends, or `None` if the whole paragraph fits. It is never 0, so wrapping always ends.
fn break_point(paragraph: &str, width: f32, step: impl Fn(Option<char>, char) -> f32) -> Option<usize> {
    if width == f32::INFINITY {
        return None;
    }
    let mut pen = 0.0;
    let mut previous = None;
    let mut word_start = None;
    for (at, letter) in paragraph.char_indices() {
        pen += step(previous, letter);
        // Spaces may hang over the edge, as they are not seen.
        if letter != ' ' {
            if matches!(previous, Some(' ' | '-' | '/')) {
                word_start = Some(at);
            }
            if pen > width && at > 0 {
                return Some(word_start.unwrap_or(at));
            }
        }
        previous = Some(letter);
    }
    None
}

#[cfg(test)]
mod tests {
    fn wrap(text: &str, columns: f32) -> Vec<&str> {
        super::lines(text, columns, |_, _| 1.0).collect()
    }

    #[test]
    fn lines_end_between_words_and_long_words_are_cut() {
        assert_eq!(wrap("one two three", 7.0), ["one two", "three"]);
        assert_eq!(wrap("one\r\n\ntwo   three ", 5.0), ["one", "", "two", "three "]);
        assert_eq!(wrap("levels/first-cave.tmx", 9.0), ["levels/", "first-", "cave.tmx"]);
        assert_eq!(wrap("a éééééé", 4.0), ["a", "éééé", "éé"]);
        assert_eq!(wrap("abc", 0.0), ["a", "b", "c"]);
    }
}
