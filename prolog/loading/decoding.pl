:- module(loading_decoding,
          [ decoded/2                   % +Path, -Text
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [append/3]).

/** <module> The text of a file that a rules file loads

Python decodes the rules file itself (pysolve/model/source.py), but only
Prolog learns which neighbours it loads.
*/

%!  decoded(+Path, -Text:string) is det.
%
%   Path is in UTF-8, UTF-16 or Latin-1, with any line ends.

decoded(Path, Text) :-
    setup_call_cleanup(open(Path, read, In, [type(binary)]), read_string(In, _, Bytes), close(In)),
    string_codes(Bytes, Codes),
    encoding(Codes, Encoding),
    setup_call_cleanup(open(Path, read, Again, [encoding(Encoding), bom(false)]),
                       read_string(Again, _, Raw),
                       close(Again)),
    % A byte order mark may open the file, and the Ctrl-Z of old DOS editors may close it.
    split_string(Raw, "", "\uFEFF\x1A\", [Bare]),
    foldl(replaced, ['\r\n', '\r'], Bare, Text).

encoding(Codes, utf16le) :- ( Codes = [0xFF, 0xFE|_] ; Codes = [_, 0|_] ), !.
encoding(Codes, utf16be) :- ( Codes = [0xFE, 0xFF|_] ; Codes = [0, _|_] ), !.
encoding(Codes, utf8) :- well_formed(Codes), !.
encoding(_, iso_latin_1).

well_formed([]).
well_formed([Byte|Bytes]) :-
    (   Byte < 0x80
    ->  Rest = Bytes
    ;   between(0xC2, 0xF4, Byte),
        ( Byte < 0xE0 -> Tail = [_] ; Byte < 0xF0 -> Tail = [_, _] ; Tail = [_, _, _] ),
        append(Tail, Rest, Bytes),
        maplist(between(0x80, 0xBF), Tail)
    ),
    well_formed(Rest).

replaced(LineEnd, Before, After) :-
    atomic_list_concat(Lines, LineEnd, Before),
    atomic_list_concat(Lines, '\n', Joined),
    atom_string(Joined, After).
