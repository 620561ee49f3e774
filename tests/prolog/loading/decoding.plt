:- begin_tests(decoding).
:- use_module('../../../prolog/loading/decoding').

saved_as(Bytes, Text) :-
    tmp_file_stream(binary, Path, Out),
    maplist(put_byte(Out), Bytes),
    close(Out),
    call_cleanup(decoded(Path, Text), delete_file(Path)).

spelling(utf8, [0'a, 0xC3, 0xBC, 10]).
spelling(utf8_with_a_mark, [0xEF, 0xBB, 0xBF, 0'a, 0xC3, 0xBC, 13, 10]).
spelling(latin1_from_an_old_mac, [0'a, 0xFC, 13]).
spelling(latin1_from_dos, [0'a, 0xFC, 13, 10, 0x1A]).
spelling(utf16_with_a_mark, [0xFF, 0xFE, 0'a, 0, 0xFC, 0, 13, 0, 10, 0]).
spelling(utf16_big_endian, [0, 0'a, 0, 0xFC, 0, 10]).

test(every_spelling, [forall(spelling(_, Bytes)), Text == "a\u00FC\n"]) :- saved_as(Bytes, Text).
test(an_empty_file, Text == "") :- saved_as([], Text).

:- end_tests(decoding).
